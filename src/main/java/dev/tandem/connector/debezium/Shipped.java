package dev.tandem.connector.debezium;

import dev.tandem.model.TableName;
import dev.tandem.spi.Feed;
import dev.tandem.spi.Finding;
import dev.tandem.spi.Node;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** What is particular to one of the Debezium connectors that come with Tandem. */
interface Shipped {
    String className();

    /** What would make this connector miss changes, beyond what the node's own connector asks for. */
    List<Finding> check(Node node);

    Map<String, String> properties(Feed.Access access);

    /** The offset at which the connector goes on behind a place. */
    Map<String, Object> offsetAt(String place);

    String placeOf(Map<String, ?> offset);

    /** The transaction that a record's source block names, if any. */
    @Nullable
    String transactionOf(Struct source);

    /** The transaction that a BEGIN or END record names. */
    String transactionOf(String id);

    TableName tableOf(Struct source);
}
