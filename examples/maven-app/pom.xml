<?xml version="1.0" encoding="UTF-8"?>
<!--
  A project of your own that uses Tessera. Run "./build install" in Tessera's checkout once, then here, on a JDK 25:

    mvn package
    java -XX:+UseG1GC -jar target/app.jar
    mpirun -np 4 java -XX:+UseG1GC -jar target/app.jar penguins.csv 'body_mass_g ~ species + flipper_length_mm'

  Tessera's docs/install.md has the command for the module path. For the class path alone, module-info.java and the
  execution "modules" below can go.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>app</artifactId>
  <version>1.0</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>25</maven.compiler.release>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>tessera</groupId>
        <artifactId>tessera-bom</artifactId>
        <version>0.3.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- Matrices, with the native BLAS; files; and regression. -->
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera-dmat</artifactId>
    </dependency>
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera-io</artifactId>
    </dependency>
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera-glm</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>app</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <manifest>
              <mainClass>example.App</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
            <manifestEntries>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
          <!-- The same for the module path, without EJML's jars that share packages and so cannot be modules. -->
          <execution>
            <id>modules</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/modules</outputDirectory>
              <excludeArtifactIds>ejml-cdense,ejml-ddense,ejml-fdense,ejml-zdense,ejml-dsparse,ejml-fsparse</excludeArtifactIds>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
