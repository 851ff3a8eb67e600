# Packages what `mvn package` has built. The base needs Java 17 or later, and a POSIX shell.
ARG BASE_IMAGE=eclipse-temurin:17-jre
FROM ${BASE_IMAGE}

# The libraries change least often, so they have a layer of their own.
COPY target/lib/dependencies /opt/tandem/lib/dependencies
COPY target/lib/tandem.jar /opt/tandem/lib/
COPY bin/tandem /opt/tandem/bin/
COPY packaging/image.options /opt/tandem/java.options
# The user's own directory, which a new volume takes its owner from.
COPY --chown=10001:10001 LICENSE /var/lib/tandem/LICENSE

WORKDIR /etc/tandem
USER 10001:10001
# The user has no home, where a comparison without a configuration would keep its files.
ENV PATH=/opt/tandem/bin:$PATH TANDEM_DATA_DIR=/var/lib/tandem TANDEM_HTTP_ADDRESS=0.0.0.0 XDG_STATE_HOME=/var/lib
VOLUME /var/lib/tandem
EXPOSE 8080

ENTRYPOINT ["tandem"]
CMD ["run"]
