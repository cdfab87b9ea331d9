<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>tessera</groupId>
    <artifactId>tessera-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>tessera-blacs-grid</artifactId>
  <description>Process grids, block-cyclic index arithmetic and redistribution</description>

  <dependencies>
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera-comm</artifactId>
    </dependency>
  </dependencies>
</project>
