/** MCP, REST and the web pages over HTTP. Every request passes the {@code Gate}, which knows callers; what they may do is decided in {@code memory}. */
@NullMarked
package dev.lorekeep.http;

import org.jspecify.annotations.NullMarked;
