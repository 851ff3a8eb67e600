<configuration>
  <!-- Testcontainers logs an error when no Docker engine answers, which here only means that packages are used. -->
  <root level="OFF"/>
</configuration>
