<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, so that importing it sets the versions of Tessera's libraries and of nothing else. -->
  <groupId>tessera</groupId>
  <artifactId>tessera-bom</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>
  <description>The versions of Tessera's libraries that belong together</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>tessera</groupId>
        <artifactId>tessera-comm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tessera</groupId>
        <artifactId>tessera-blacs-grid</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tessera</groupId>
        <artifactId>tessera-dmat</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tessera</groupId>
        <artifactId>tessera-table</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tessera</groupId>
        <artifactId>tessera-io</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tessera</groupId>
        <artifactId>tessera-glm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tessera</groupId>
        <artifactId>tessera-forecast</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tessera</groupId>
        <artifactId>tessera-jobs</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tessera</groupId>
        <artifactId>tessera-report</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Lets "./build spotless:apply" pass through this module. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
