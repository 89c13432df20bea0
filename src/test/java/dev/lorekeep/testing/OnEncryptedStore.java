package dev.lorekeep.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Has a {@link UserTest} keep its notes in encrypted stores. */
@Retention(RetentionPolicy.RUNTIME)
public @interface OnEncryptedStore {}
