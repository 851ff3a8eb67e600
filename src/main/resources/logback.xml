<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSS'Z', UTC} %-5level %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.tandem" level="${TANDEM_LOG_LEVEL:-INFO}"/>
  <logger name="dev.tandem.info.InfoFile" level="${tandem.info-echo:-INHERITED}"/>
  <!-- These report failures that Tandem then explains in one line, and Flyway prints URLs. -->
  <logger name="org.flywaydb" level="OFF"/>
  <logger name="org.springframework.boot" level="OFF"/>
  <!-- These print their settings, and rows. -->
  <logger name="io.debezium" level="${TANDEM_DEBEZIUM_LOG_LEVEL:-OFF}"/>
  <logger name="org.apache.kafka" level="OFF"/>
  <root level="ERROR">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
