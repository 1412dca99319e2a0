package dev.coppice.testdata.parquet;

import java.util.Arrays;
import java.util.Random;

/** Spoils files in the ways that disks, networks and careless writers do. */
public final class Damage {
  private static final int[] EXTREMES = {0, 1, 0x7F, 0x80, 0xFF};

  private Damage() {}

  /** Returns a copy with one to three faults. */
  public static byte[] inflict(byte[] file, Random random) {
    byte[] bytes = file.clone();
    for (int faults = random.nextInt(4) == 0 ? 3 : 1; faults > 0; faults--) {
      // Headers and footers are the smaller part of a file, but steer all the rest.
      int at =
          switch (random.nextInt(4)) {
            case 0 -> random.nextInt(Math.min(bytes.length, 60));
            case 1 -> bytes.length - 1 - random.nextInt(Math.min(bytes.length, 600));
            default -> random.nextInt(bytes.length);
          };
      bytes = inflictAt(bytes, at, random);
    }
    return bytes;
  }

  private static byte[] inflictAt(byte[] bytes, int at, Random random) {
    int length = Math.min(bytes.length - at, 1 + random.nextInt(random.nextBoolean() ? 5 : 50));
    switch (random.nextInt(12)) {
      case 0 -> {
        return Arrays.copyOf(bytes, at + 1);
      }
      case 1 -> {
        System.arraycopy(bytes, at + length, bytes, at, bytes.length - at - length);
        return Arrays.copyOf(bytes, Math.max(1, bytes.length - length));
      }
      case 2 ->
          System.arraycopy(bytes, random.nextInt(bytes.length - length + 1), bytes, at, length);
      case 3, 4 ->
          Arrays.fill(bytes, at, at + length, (byte) EXTREMES[random.nextInt(EXTREMES.length)]);
      case 5 ->
          System.arraycopy(
              new byte[] {-2, -1, -1, -1, 15}, 0, bytes, at, Math.min(5, bytes.length - at));
      case 6, 7 -> bytes[at] = (byte) random.nextInt();
      default -> bytes[at] ^= (byte) (1 << random.nextInt(8));
    }
    return bytes;
  }
}
