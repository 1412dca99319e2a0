package dev.coppice.storage.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A place in the local file system. A table has very many, so each holds only its own name.
 *
 * @param whole the path itself, where the parent and the name can't give it
 * @param folderTimes whether a folder's times move when its entries change
 */
record LocalName(
    @Nullable LocalFolder parent, String name, @Nullable Path whole, boolean folderTimes) {
  /** Only this view has the change time, which {@code cp -p} and {@code rsync} can't set back. */
  private static final boolean UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  private static final int TYPE_BITS = 0xF000;
  private static final int FOLDER_TYPE = 0x4000;
  private static final int FILE_TYPE = 0x8000;

  Path path() {
    return whole != null ? whole : requireNonNull(parent).place().path().resolve(name);
  }

  String location() {
    return LocalPaths.text(path());
  }

  @Nullable Entry look() {
    return look(path());
  }

  /** Returns what is here now, following links, with one system call. */
  @Nullable Entry look(Path path) {
    try {
      return UNIX ? lookOnUnix(path) : lookElsewhere(path);
    } catch (NoSuchFileException e) {
      return Files.isSymbolicLink(path) ? broken("it is a link to nothing") : null;
    } catch (IOException e) {
      return broken(Failures.reason(e));
    }
  }

  BrokenEntry broken(String reason) {
    return new BrokenEntry(name, location(), reason, this::look);
  }

  private Entry lookOnUnix(Path path) throws IOException {
    long now = System.currentTimeMillis();
    Map<String, Object> status =
        Files.readAttributes(path, "unix:mode,size,lastModifiedTime,ctime,ino");
    long changed = nanos((FileTime) requireNonNull(status.get("ctime")));
    Stamp stamp =
        new Stamp(
            (Long) requireNonNull(status.get("size")),
            nanos((FileTime) requireNonNull(status.get("lastModifiedTime"))),
            changed,
            (Long) requireNonNull(status.get("ino")),
            Stamp.isSettled(changed, now));
    return switch ((Integer) requireNonNull(status.get("mode")) & TYPE_BITS) {
      case FOLDER_TYPE -> folder(stamp);
      case FILE_TYPE -> new LocalFile(this, stamp);
      // A pipe or a device would block its reader. Like an empty file, it holds no rows.
      default -> new LocalFile(this, new Stamp(0, 0, changed, stamp.identity(), stamp.settled()));
    };
  }

  private Entry lookElsewhere(Path path) throws IOException {
    long now = System.currentTimeMillis();
    BasicFileAttributes status = Files.readAttributes(path, BasicFileAttributes.class);
    long modified = nanos(status.lastModifiedTime());
    long identity = nanos(status.creationTime()) + Objects.hashCode(status.fileKey());
    Stamp stamp = new Stamp(status.size(), modified, 0, identity, Stamp.isSettled(modified, now));
    return status.isDirectory() ? folder(stamp) : new LocalFile(this, stamp);
  }

  private Entry folder(Stamp stamp) throws IOException {
    for (LocalFolder above = parent; above != null; above = above.place().parent()) {
      if (above.identity() == stamp.identity() && Files.isSameFile(above.place().path(), path())) {
        return broken("links form a loop back to " + above.location());
      }
    }
    return new LocalFolder(this, stamp);
  }

  private static long nanos(FileTime time) {
    return time.to(TimeUnit.NANOSECONDS);
  }
}
