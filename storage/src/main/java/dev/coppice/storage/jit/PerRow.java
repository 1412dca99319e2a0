package dev.coppice.storage.jit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks short loops that are called for each row, so that the JVM may copy them into their callers.
 * In {@code coppice.jar}, every other loop is compiled on its own. Only speed depends on it. On a
 * class, it covers that class's own methods, and not those of classes inside it.
 */
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface PerRow {}
