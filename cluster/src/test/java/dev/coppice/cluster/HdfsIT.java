package dev.coppice.cluster;

import static dev.coppice.cluster.RetailQueries.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class HdfsIT extends RemoteStorageContract {
  private MiniDFSCluster cluster;

  @BeforeAll
  void startCluster() throws IOException {
    Configuration configuration = new Configuration();
    configuration.set("dfs.blocksize", "4m");
    configuration.set("dfs.ls.limit", "7"); // So that most listings take several pages.
    configuration.set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10");
    configuration.set("dfs.client.block.write.locateFollowingBlock.retries", "14");
    configuration.set("dfs.datanode.hostname", "127.0.0.1");
    cluster = new MiniDFSCluster.Builder(configuration, folder.resolve("hdfs").toFile()).build();
    cluster.waitActive();
    cluster.getFileSystem().copyFromLocalFile(new Path(writeRetail().toUri()), new Path("/retail"));
  }

  @AfterAll
  void stopCluster() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Override
  Connection connect(String location) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:coppice:hdfs://127.0.0.1:" + cluster.getNameNodePort() + "/" + location);
  }

  @Override
  void put(String path, byte[] bytes) throws IOException {
    try (OutputStream file = cluster.getFileSystem().create(new Path("/" + path))) {
      file.write(bytes);
    }
  }

  @Override
  void delete(String path) throws IOException {
    cluster.getFileSystem().delete(new Path("/" + path), false);
  }

  @Test
  void namesAFileWhoseBlocksAreLost() throws Exception {
    put("lost/t/k=1/a", ids(1, 1));
    put("lost/t/k=2/a", ids(2, 1));
    cluster.corruptBlockOnDataNodes(
        cluster.getFileSystem().getClient().getLocatedBlocks("/lost/t/k=2/a", 0).get(0).getBlock());
    try (Connection connection = connect("lost")) {
      assertThat(rows(connection, "SELECT id FROM t WHERE k = 1")).containsExactly("1");
      assertThatThrownBy(() -> rows(connection, "SELECT id FROM t"))
          .hasMessageContaining("Cannot read hdfs://")
          .hasMessageContaining("k=2/a");
    }
  }
}
