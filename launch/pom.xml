<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>tessera</groupId>
    <artifactId>tessera-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tessera-launch</artifactId>
  <description>The command line</description>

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
      <groupId>tessera</groupId>
      <artifactId>tessera-io</artifactId>
    </dependency>
    <dependency>
      <groupId>tessera</groupId>
      <artifactId>tessera-glm</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <!-- jHDF and Arrow log through SLF4J, which complains on standard error if it finds no back end. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>dist</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="libraries" refid="maven.runtime.classpath"/>
                <ant antfile="dist.xml"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>-XX:+UseG1GC -Xmx3g --enable-native-access=ALL-UNNAMED</argLine>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <skipITs>${skipTests}</skipITs>
          <systemPropertyVariables>
            <tessera.root>${maven.multiModuleProjectDirectory}</tessera.root>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Compiles the example programs, so that the linters read them too. -->
    <profile>
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>examples</id>
                <goals>
                  <goal>testCompile</goal>
                </goals>
                <configuration>
                  <compileSourceRoots>
                    <root>${project.basedir}/../examples</root>
                  </compileSourceRoots>
                  <outputDirectory>${project.build.directory}/example-classes</outputDirectory>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
