package dev.tandem.connector.postgres;

/** The object ids that {@code tandem.id} makes: catalog, OID and column number. */
final class CatalogIds {
    private static final String PG_CLASS = "1259";

    private CatalogIds() {}

    static String ofTable(int oid) {
        return PG_CLASS + ":" + Integer.toUnsignedString(oid) + ":0";
    }

    static long oid(String id) {
        return Long.parseLong(id.substring(id.indexOf(':') + 1, id.lastIndexOf(':')));
    }
}
