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
        <executions>
          <!-- Compiles nothing. It reads the controllers and their records as source, for their comments and @Nullable. -->
          <execution>
            <id>openapi</id>
            <phase>process-classes</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <proc>only</proc>
              <implicit>none</implicit>
              <failOnWarning>false</failOnWarning>
              <compileSourceRoots>
                <root>${project.basedir}/../../operator/admin-api/src/main/java</root>
                <root>${project.basedir}/../../payments-api/src/main/java</root>
                <root>${project.basedir}/../../forwarder/src/main/java</root>
                <root>${project.basedir}/../../providers/src/main/java</root>
                <root>${project.basedir}/../../books/core/src/main/java</root>
                <root>${project.basedir}/../../books/ledger/src/main/java</root>
                <root>${project.basedir}/../../books/repair/src/main/java</root>
                <root>${project.basedir}/../../books/reconciliation/src/main/java</root>
                <root>${project.basedir}/../../books/importer/src/main/java</root>
                <root>${project.basedir}/../../platform/common/src/main/java</root>
                <root>${project.basedir}/../../platform/config/src/main/java</root>
                <root>${project.basedir}/../../platform/database/src/main/java</root>
                <root>${project.basedir}/../../platform/sheets/src/main/java</root>
                <root>${project.basedir}/../../platform/topics/src/main/java</root>
                <root>${project.basedir}/../../platform/web/src/main/java</root>
              </compileSourceRoots>
              <includes>
                <include>dev/semel/admin/*Controller.java</include>
                <include>dev/semel/api/http/*Controller.java</include>
              </includes>
              <annotationProcessors>
                <processor>io.micronaut.annotation.processing.AggregatingTypeElementVisitorProcessor</processor>
              </annotationProcessors>
              <annotationProcessorPaths combine.self="override">
                <path>
                  <groupId>io.micronaut</groupId>
                  <artifactId>micronaut-inject-java</artifactId>
                  <version>${micronaut.version}</version>
                </path>
                <path>
                  <groupId>io.micronaut.openapi</groupId>
                  <artifactId>micronaut-openapi</artifactId>
                  <version>6.19.3</version>
                </path>
              </annotationProcessorPaths>
              <compilerArgs combine.self="override">
                <arg>-Xprefer:source</arg>
                <arg>-Amicronaut.openapi.config.file=${project.basedir}/openapi.properties</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
