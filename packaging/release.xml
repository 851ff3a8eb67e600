<?xml version="1.0" encoding="UTF-8"?>
<!-- Maven runs this in the project's folder. It makes target/lib, which bin/tandem and the Dockerfile use, and the release archive. -->
<project default="archive">
  <target name="archive">
    <property name="top" value="tandem-${version}"/>

    <!-- Java starts sooner from plain jars, and can only archive the classes of those. -->
    <delete dir="target/lib"/>
    <java jar="target/tandem.jar" jvm="${java.home}/bin/java" fork="true" failonerror="true">
      <jvmarg line="-Djarmode=tools -XX:TieredStopAtLevel=1"/>
      <arg line="extract --libraries dependencies --destination target/lib"/>
    </java>
    <!-- The image takes the files' modes as they are, and its user owns none of them. -->
    <chmod perm="a+rX" type="both">
      <fileset dir="target" includes="lib/**"/>
    </chmod>

    <java classname="dev.tandem.cli.Completion" classpath="target/lib/tandem.jar" jvm="${java.home}/bin/java" fork="true" failonerror="true">
      <jvmarg value="-XX:TieredStopAtLevel=1"/>
      <arg file="target/tandem.bash"/>
    </java>

    <tar destfile="target/${top}.tar.gz" compression="gzip" longfile="posix">
      <tarfileset dir="." includes="bin/tandem" prefix="${top}" filemode="755"/>
      <tarfileset dir="." includes="LICENSE *.md docs/** config/tandem.yml" prefix="${top}"/>
      <tarfileset dir="target" includes="lib/**" prefix="${top}"/>
      <tarfileset dir="target" includes="tandem.bash" prefix="${top}/completion"/>
      <tarfileset dir="packaging" includes="tandem.service" prefix="${top}/systemd"/>
    </tar>
  </target>
</project>
