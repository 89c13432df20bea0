/**
 * An encrypted store's keys. All cryptography is Tink's, except the JDK's PBKDF2 for passphrases.
 */
@NullMarked
package dev.lorekeep.crypto;

import org.jspecify.annotations.NullMarked;
