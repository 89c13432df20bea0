/**
 * Shrinks the instruction files that agents load on every turn. A section moves whole, and its standing rules also stay
 * behind, so no line is lost and no sentence is rewritten.
 *
 * <p>A checked-out repository is untrusted: whatever its manifest, imports and links say, nothing outside it is written
 * or given to an agent. {@code Shelf} and {@code Change} hold those checks.
 */
@NullMarked
package dev.lorekeep.slim;

import org.jspecify.annotations.NullMarked;
