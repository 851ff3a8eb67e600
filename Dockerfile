# Packages the jar that `mvn package` has built.
ARG BASE_IMAGE=eclipse-temurin:17-jre
FROM ${BASE_IMAGE}

COPY target/tandem.jar /opt/tandem/tandem.jar
# The user's own directory, which a new volume takes its owner from.
COPY --chown=10001:10001 LICENSE /var/lib/tandem/LICENSE

USER 10001:10001
WORKDIR /etc/tandem
ENV TANDEM_DATA_DIR=/var/lib/tandem TANDEM_HTTP_ADDRESS=0.0.0.0
VOLUME /var/lib/tandem
EXPOSE 8080

ENTRYPOINT ["java", "-XX:MaxRAMPercentage=70", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/tandem/tandem.jar"]
CMD ["run"]
