/**
 * What a client's hooks do: recall notes at the start and on each prompt, and sync at the end. No prompt is kept.
 */
@NullMarked
package dev.lorekeep.hooks;

import org.jspecify.annotations.NullMarked;
