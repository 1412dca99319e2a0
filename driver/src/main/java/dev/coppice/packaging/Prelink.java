package dev.coppice.packaging;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The JVM generates a class for each lambda, and for a record's {@code equals} and {@code
 * hashCode}, when it first meets them. That was a quarter of a first query's time. This writes the
 * same code into a jar beforehand, for Coppice's own classes, and {@linkplain SeparateLoops keeps
 * their loops apart}.
 */
public final class Prelink {
  private final Map<String, ClassNode> classes = new TreeMap<>();

  private Prelink() {}

  /** Takes the jar, which it changes in place. */
  public static void main(String[] arguments) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]))) {
      Prelink step = new Prelink();
      step.read(jar);
      List.copyOf(step.classes.values()).forEach(step::link);
      step.write(jar);
    }
  }

  private void read(FileSystem jar) throws IOException {
    try (Stream<Path> files = Files.walk(jar.getPath("dev/coppice"))) {
      for (Path file : files.toList()) {
        if (file.toString().endsWith(".class") && !file.startsWith("dev/coppice/shaded")) {
          ClassNode node = new ClassNode();
          new ClassReader(Files.readAllBytes(file)).accept(node, 0);
          classes.put(node.name, node);
        }
      }
    }
  }

  private void link(ClassNode owner) {
    int lambdas = 0;
    for (MethodNode method : owner.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode site) {
          if (LambdaClass.suits(site)) {
            LambdaClass lambda = new LambdaClass(owner.name + "$$" + lambdas++, site);
            method.instructions.set(site, lambda.creation());
            addToNest(lambda.generate(), owner);
          } else if (RecordMethods.suits(site)) {
            RecordMethods.rewrite(method, site);
          }
        }
      }
      SeparateLoops.apply(owner, method);
    }
  }

  /** A lambda's body is a private method, which only the classes of its nest may call. */
  private void addToNest(ClassNode member, ClassNode beside) {
    ClassNode host =
        beside.nestHostClass == null
            ? beside
            : Objects.requireNonNull(classes.get(beside.nestHostClass));
    if (host.nestMembers == null) {
      host.nestMembers = new ArrayList<>();
    }
    host.nestMembers.add(member.name);
    member.nestHostClass = host.name;
    classes.put(member.name, member);
  }

  private void write(FileSystem jar) throws IOException {
    for (ClassNode node : classes.values()) {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      node.accept(writer);
      Files.write(jar.getPath(node.name + ".class"), writer.toByteArray());
    }
  }
}
