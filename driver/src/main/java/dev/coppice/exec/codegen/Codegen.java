package dev.coppice.exec.codegen;

/** When to compile expressions. */
public enum Codegen {
  AUTO,
  ALWAYS,
  NEVER
}
