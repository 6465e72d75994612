<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.semel</groupId>
    <artifactId>semel</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>admin-api</artifactId>
  <description>The operator routes under /admin.</description>

  <dependencies>
    <dependency>
      <groupId>dev.semel</groupId>
      <artifactId>payments-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.semel</groupId>
      <artifactId>forwarder</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.semel</groupId>
      <artifactId>repair</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.semel</groupId>
      <artifactId>importer</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.semel</groupId>
      <artifactId>ledger-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- This module has Micronaut beans. -->
          <proc combine.self="override"/>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
