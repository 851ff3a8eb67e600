package dev.tandem.config;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.NoSuchElementException;
import java.util.Optional;

/** When a job runs by itself. */
public record Schedule(String cron, ZoneId zone) {
    private static final int UNIX_FIELDS = 5;

    static Optional<Schedule> of(Section job) {
        Optional<String> cron = job.text("schedule").map(String::strip);
        if (cron.isEmpty() && job.keys().contains("time-zone")) {
            throw job.error("time-zone", "has no effect without a schedule; add one, or remove it");
        }
        try {
            Optional<Schedule> schedule = cron.map(text -> new Schedule(
                    text, zoneNamed(job.text("time-zone").orElse("UTC").strip())));
            schedule.ifPresent(given -> given.after(Instant.now()));
            return schedule;
        } catch (DateTimeException e) {
            throw job.error("time-zone", "is no time zone; write one such as UTC or Europe/Berlin");
        } catch (IllegalArgumentException | NoSuchElementException e) {
            throw job.error(
                    "schedule",
                    "names no time; write minute, hour, day, month and weekday in quotes, such as \"30 2 * * MON-FRI\"");
        }
    }

    private static ZoneId zoneNamed(String typed) {
        return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElse(typed));
    }

    /** A time that the clocks skip in spring comes as much later as they go forward, so that no day's run is lost. */
    public Instant after(Instant time) {
        CronType type = cron.split("\\s+", -1).length == UNIX_FIELDS ? CronType.UNIX : CronType.SPRING53;
        ExecutionTime times =
                ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(type)).parse(cron));
        ZonedDateTime now = time.truncatedTo(ChronoUnit.SECONDS).atZone(zone);
        Instant next = times.nextExecution(now).orElseThrow().toInstant();
        return times.nextExecution(now.withFixedOffsetZone())
                .map(ZonedDateTime::toLocalDateTime)
                .filter(local -> zone.getRules().getValidOffsets(local).isEmpty())
                .map(skipped -> skipped.atZone(zone).toInstant())
                .filter(next::isAfter)
                .orElse(next);
    }
}
