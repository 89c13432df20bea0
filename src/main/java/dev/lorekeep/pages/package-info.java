/**
 * The web pages: what each shows, and what its forms do. It knows nothing of HTTP, and reaches notes only through
 * {@code Memory}, as the visitor. Templates escape all that they are given but the HTML that {@code Markdown} makes.
 */
@NullMarked
package dev.lorekeep.pages;

import org.jspecify.annotations.NullMarked;
