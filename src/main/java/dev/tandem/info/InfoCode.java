package dev.tandem.info;

import dev.tandem.model.InfoSettings.Group;

/** The kinds of info file entry. Operators alert on the codes, so a code never changes its meaning. */
public enum InfoCode {
    BARE_DEFAULT("005I", Group.GENERAL),
    JOB_STARTED("101I", Group.GENERAL),
    JOB_STOPPED("102I", Group.GENERAL),
    JOB_RETRYING("103W", Group.GENERAL),
    JOB_FAILED("104E", Group.GENERAL),
    PATTERN_UNMATCHED("105W", Group.GENERAL),
    STANDING_BY("106I", Group.GENERAL),
    TAKING_OVER("107I", Group.GENERAL),
    DDL_ERROR_SUPPRESSED("110E", Group.GENERAL),
    DDL_NOT_FORWARDED("111W", Group.GENERAL),
    DDL_DIFFERS("112W", Group.GENERAL),
    DDL_HELD("113W", Group.GENERAL),
    DDL_STOPPED("114E", Group.GENERAL),
    SCRIPT_NOT_READ("115E", Group.GENERAL),
    SCRIPT_NOT_APPLIED("116W", Group.GENERAL),
    TABLE_OUT_OF_SYNC("120E", Group.GENERAL),
    TABLE_LEFT_JOB("121W", Group.GENERAL),
    SEQUENCE_MOVED("130I", Group.GENERAL),
    SEQUENCE_EXHAUSTED("131E", Group.GENERAL),
    BUDGET_HALF_USED("140W", Group.GENERAL),
    JOB_DETACHED("141E", Group.GENERAL),
    JOB_REJOINED("142I", Group.GENERAL),
    SWITCHED_OVER("143I", Group.GENERAL),
    OPERATOR_ACTION("150I", Group.GENERAL),
    DDL_APPLIED("201I", Group.DDL),
    DDL_ALREADY_THERE("202I", Group.DDL),
    DDL_RECORDED("203I", Group.DDL),
    DDL_DEFERRED("204I", Group.DDL),
    DDL_IGNORED("205I", Group.DDL),
    DDL_SKIPPED("206I", Group.DDL),
    DDL_WAITING("207I", Group.DDL),
    DDL_RELEASED("208I", Group.DDL),
    CLAUSE_LEFT_OUT("209I", Group.DDL),
    COPY_STARTED("301I", Group.COPY),
    COPY_FINISHED("302I", Group.COPY),
    RUN_STARTED("310I", Group.COPY),
    RUN_DONE("311I", Group.COPY),
    RUN_NOTE("312W", Group.COPY),
    RUN_PASSED_OVER("313W", Group.COPY),
    CONFLICTS_SETTLED("401I", Group.CONFLICTS),
    ROWS_PARKED("402E", Group.CONFLICTS),
    CONFLICTS_RESOLVED("403I", Group.CONFLICTS),
    ROWS_EQUAL("501I", Group.COMPARE),
    ROWS_DIFFER("502E", Group.COMPARE),
    ROWS_UNCHECKED("503W", Group.COMPARE),
    ROWS_SYNCED("504I", Group.COMPARE);

    private final String code;
    private final Group group;

    InfoCode(String code, Group group) {
        this.code = code;
        this.group = group;
    }

    public String code() {
        return code;
    }

    public boolean isWarning() {
        return code.endsWith("W");
    }

    public boolean isError() {
        return code.endsWith("E");
    }

    Group group() {
        return group;
    }
}
