package dev.lorekeep.testing;

import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Has a {@link UserTest} run its commands without the launcher, in a fifth of the time. They then push nothing after
 * they end, and their log is not caught. Servers are still processes.
 */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
public @interface CommandsInProcess {}
