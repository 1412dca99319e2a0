package dev.coppice.storage.io;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.storage.error.CoppiceException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.net.URI;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A Hadoop file system with one set of settings. Hadoop's own cache ignores settings, and would
 * lend one connection's credentials to the next.
 */
final class HadoopMount {
  private static final Cache<Key, HadoopMount> IN_USE =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();
  private static final Cleaner CLEANER = Cleaner.create();

  private final FileSystem fileSystem;

  private record Key(URI root, Map<String, String> settings) {}

  private HadoopMount(FileSystem fileSystem) {
    this.fileSystem = fileSystem;
  }

  static Location find(String uri, Map<String, String> settings) {
    try {
      Path typed = new Path(uri);
      Key key = new Key(new Path(typed, "/").toUri(), Map.copyOf(settings));
      HadoopMount mount = IN_USE.get(key, HadoopMount::connect);
      Entry entry = mount.look(mount.fileSystem.makeQualified(typed), 0);
      if (entry == null) {
        throw Location.bad(uri, "there is no such folder or file");
      }
      return new Location(entry, entry.location());
    } catch (IOException e) {
      throw Location.bad(uri, Failures.reason(e)).causedBy(e);
    } catch (CoppiceException e) {
      throw e;
    } catch (RuntimeException e) {
      // Hadoop wraps a missing connector, and reports a bad URI or setting, unchecked.
      boolean missing = e.getCause() instanceof ClassNotFoundException;
      throw (missing ? noConnector(uri) : Location.bad(uri, String.valueOf(e.getMessage())))
          .causedBy(e);
    }
  }

  FileSystem fileSystem() {
    return fileSystem;
  }

  @Nullable Entry look(Path path, int depth) throws IOException {
    long now = System.currentTimeMillis();
    try {
      return entry(fileSystem.getFileStatus(path), depth, now);
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  Entry entry(FileStatus status, int depth, long lookedAtMillis) {
    return status.isDirectory()
        ? new HadoopFolder(this, status.getPath(), depth)
        : new HadoopFile(this, status, lookedAtMillis);
  }

  /** Hadoop finds its connectors through the thread's class loader, which is the host's. */
  private static HadoopMount connect(Key key) {
    Thread thread = Thread.currentThread();
    ClassLoader hosts = thread.getContextClassLoader();
    thread.setContextClassLoader(HadoopMount.class.getClassLoader());
    try {
      Configuration configuration = new Configuration();
      key.settings().forEach(configuration::set);
      FileSystem fileSystem = FileSystem.newInstance(key.root(), configuration);
      HadoopMount mount = new HadoopMount(fileSystem);
      CLEANER.register(mount, () -> IOUtils.closeStream(fileSystem));
      return mount;
    } catch (UnsupportedFileSystemException e) {
      throw noConnector(key.root().toString()).causedBy(e);
    } catch (IOException e) {
      throw Location.bad(key.root().toString(), Failures.reason(e)).causedBy(e);
    } finally {
      thread.setContextClassLoader(hosts);
    }
  }

  private static CoppiceException noConnector(String uri) {
    return Location.bad(
        uri,
        "there is no connector for its scheme. Those for hdfs and s3a are in coppice-cluster.jar");
  }
}
