/**
 * Programs that the build and the install scripts run, and that Lorekeep itself never calls. They are in Java so that
 * a checkout and an archive, on every system, share them.
 */
@NullMarked
package dev.lorekeep.packaging;

import org.jspecify.annotations.NullMarked;
