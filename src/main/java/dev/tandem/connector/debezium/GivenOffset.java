package dev.tandem.connector.debezium;

import io.debezium.config.Configuration;
import io.debezium.spi.storage.OffsetStorageReader;
import io.debezium.spi.storage.OffsetStorageWriter;
import io.debezium.spi.storage.OffsetStore;
import io.debezium.spi.storage.OffsetStoreProvider;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * An offset store in memory, which starts with the offset that the job's checkpoint leads to. The PostgreSQL connector reads it
 * again for what it confirms to its server.
 */
public final class GivenOffset implements OffsetStoreProvider {
    static final String NAME = "tandem";
    static final String PROPERTY = "offset.tandem";

    @Override
    public String getName() {
        return NAME;
    }

    @Override
    public OffsetStore create(Configuration settings) {
        String json = settings.getString(PROPERTY, "");
        return new Store(
                json.isEmpty()
                        ? null
                        : JsonMapper.shared()
                                .readerFor(new TypeReference<Map<String, Object>>() {})
                                .with(DeserializationFeature.USE_LONG_FOR_INTS)
                                .readValue(json));
    }

    private static final class Store implements OffsetStore, OffsetStorageReader, OffsetStorageWriter {
        private volatile @Nullable Map<String, Object> offset;

        Store(@Nullable Map<String, Object> offset) {
            this.offset = offset;
        }

        @Override
        public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
            return offset;
        }

        @Override
        public void offset(Map<String, ?> partition, Map<String, ?> confirmed) {
            offset = new HashMap<>(confirmed);
        }

        @Override
        public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
            Map<String, Object> known = offset;
            return known == null
                    ? Map.of()
                    : partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> known));
        }

        @Override
        public OffsetStorageReader createReader(String connector) {
            return this;
        }

        @Override
        public OffsetStorageWriter createWriter(String connector) {
            return this;
        }

        @Override
        public boolean beginFlush(long timeout, TimeUnit unit) {
            return true;
        }

        @Override
        public Future<Void> doFlush(Callback<Void> callback) {
            callback.onCompletion(null, null);
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public Future<Map<ByteBuffer, ByteBuffer>> get(Collection<ByteBuffer> partitions) {
            throw new UnsupportedOperationException("the engine uses the reader");
        }

        @Override
        public Future<Void> set(Map<ByteBuffer, ByteBuffer> offsets, Callback<Void> callback) {
            throw new UnsupportedOperationException("the engine uses the writer");
        }

        @Override
        public void cancelFlush() {}

        @Override
        public void configure(Configuration settings) {}

        @Override
        public void start() {}

        @Override
        public void stop() {}
    }
}
