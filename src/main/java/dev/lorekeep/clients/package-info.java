/**
 * Wires AI clients. Only our own entry in a user's file changes; all else keeps its bytes.
 */
@NullMarked
package dev.lorekeep.clients;

import org.jspecify.annotations.NullMarked;
