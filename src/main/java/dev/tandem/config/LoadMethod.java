package dev.tandem.config;

/** How rows reach a target table. Behind the first four stand Teradata Data Mover's names, which have rules of their own. */
public enum LoadMethod {
    AUTO,
    BULK,
    STAGED,
    JDBC,
    TPTAPI,
    TPTAPI_LOAD,
    TPTAPI_UPDATE,
    TPTAPI_STREAM,
    ARC,
    DSA,
    T2H;

    /** Which of the first four this one stands for. */
    public LoadMethod meaning() {
        return switch (this) {
            case AUTO, TPTAPI, T2H -> AUTO;
            case BULK, TPTAPI_LOAD, ARC, DSA -> BULK;
            case STAGED, TPTAPI_UPDATE -> STAGED;
            case JDBC, TPTAPI_STREAM -> JDBC;
        };
    }
}
