<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>tessera</groupId>
    <artifactId>tessera-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>tessera-glm</artifactId>
  <description>Generalized linear models</description>

  <dependencies>
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera-comm</artifactId>
    </dependency>
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera-blacs-grid</artifactId>
    </dependency>
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera-dmat</artifactId>
    </dependency>
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera-table</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-statistics-distribution</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera-io</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
