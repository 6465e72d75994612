<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.semel</groupId>
    <artifactId>semel</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>ledger-consumer</artifactId>
  <description>Books the clean topic into the ledger.</description>

  <properties>
    <test.classes>concurrent</test.classes>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.semel</groupId>
      <artifactId>ledger</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.semel</groupId>
      <artifactId>providers</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.semel</groupId>
      <artifactId>ledger-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.semel</groupId>
      <artifactId>repair</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
