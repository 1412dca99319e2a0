package dev.coppice.packaging;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Has HotSpot compile each method that loops on its own. Left alone, it copies dozens of loops into
 * a caller that runs once a batch, and spends seconds on it while other loops wait their turn. A
 * library can't ask for this by a flag or an annotation, but a long method is never copied, so such
 * a method gets an end that no path reaches.
 */
final class SeparateLoops {
  /** HotSpot's {@code FreqInlineSize}, in bytes of code. */
  private static final int LONGEST_INLINED = 325;

  private SeparateLoops() {}

  static void apply(MethodNode method) {
    if (!loops(method.instructions)) {
      return;
    }
    CodeSizeEvaluator size = new CodeSizeEvaluator(null);
    method.instructions.accept(size);
    if (size.getMinSize() <= LONGEST_INLINED) {
      // The verifier checks even dead code, and throwing is the one end that suits any method.
      method.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
      for (int bytes = size.getMinSize(); bytes < LONGEST_INLINED; bytes++) {
        method.visitInsn(Opcodes.NOP);
      }
      method.visitInsn(Opcodes.ATHROW);
    }
  }

  private static boolean loops(InsnList code) {
    for (AbstractInsnNode instruction : code) {
      if (instruction instanceof JumpInsnNode jump
          && code.indexOf(jump.label) < code.indexOf(jump)) {
        return true;
      }
    }
    return false;
  }
}
