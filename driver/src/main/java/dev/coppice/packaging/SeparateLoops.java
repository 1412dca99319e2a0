package dev.coppice.packaging;

import dev.coppice.storage.jit.PerRow;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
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

  static void apply(ClassNode owner, MethodNode method) {
    if ((loops(method.instructions) || doesInputOrOutput(method))
        && !isPerRow(owner.invisibleAnnotations)
        && !isPerRow(method.invisibleAnnotations)) {
      lengthen(method);
    }
  }

  private static void lengthen(MethodNode method) {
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

  private static boolean isPerRow(@Nullable List<AnnotationNode> annotations) {
    return annotations != null
        && annotations.stream()
            .anyMatch(mark -> mark.desc.equals(Type.getDescriptor(PerRow.class)));
  }

  /** The JDK's way to a system call is long, and full of loops too. */
  private static boolean doesInputOrOutput(MethodNode method) {
    return method.tryCatchBlocks.stream()
        .anyMatch(block -> Type.getInternalName(IOException.class).equals(block.type));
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
