package dev.tandem.info;

/** The kinds of info file entry. Operators alert on the codes, so a code never changes its meaning. */
public enum InfoCode {
    JOB_STARTED("101I", Group.GENERAL),
    JOB_STOPPED("102I", Group.GENERAL),
    JOB_RETRYING("103W", Group.GENERAL),
    JOB_FAILED("104E", Group.GENERAL),
    PATTERN_UNMATCHED("105W", Group.GENERAL),
    DDL_ERROR_SUPPRESSED("110E", Group.GENERAL),
    DDL_NOT_FORWARDED("111W", Group.GENERAL),
    DDL_DIFFERS("112W", Group.GENERAL),
    TABLE_OUT_OF_SYNC("120E", Group.GENERAL),
    TABLE_LEFT_JOB("121W", Group.GENERAL),
    SEQUENCE_MOVED("130I", Group.GENERAL),
    SEQUENCE_EXHAUSTED("131E", Group.GENERAL),
    DDL_APPLIED("201I", Group.DDL),
    DDL_ALREADY_THERE("202I", Group.DDL),
    DDL_RECORDED("203I", Group.DDL),
    DDL_DEFERRED("204I", Group.DDL),
    COPY_STARTED("301I", Group.COPY),
    COPY_FINISHED("302I", Group.COPY),
    CONFLICTS_SETTLED("401I", Group.CONFLICT);

    enum Group {
        GENERAL("General information"),
        DDL("DDL events"),
        COPY("Copy"),
        CONFLICT("Conflicts");

        final String title;

        Group(String title) {
            this.title = title;
        }
    }

    private final String code;
    private final Group group;

    InfoCode(String code, Group group) {
        this.code = code;
        this.group = group;
    }

    public String code() {
        return code;
    }

    String group() {
        return group.title;
    }
}
