package dev.tandem.schema.compare;

import dev.tandem.model.Attribute;
import dev.tandem.schema.compare.Difference.Sort;
import java.util.List;

/** What is compared of a column, beside its name and its constraints. docs/ddl-comparison.md gives Teradata's names. */
enum Trait {
    TYPE("type", Sort.TYPE, Attribute.TYPE, Attribute.SPELLING),
    UDT_NAME("UDT name", Sort.TYPE, Attribute.TYPE),
    LENGTH("length", Sort.PRECISION, Attribute.TYPE),
    TOTAL_DIGITS("decimal total digits", Sort.PRECISION, Attribute.TYPE),
    FRACTION_DIGITS("decimal fraction digits", Sort.PRECISION, Attribute.TYPE),
    NULLABLE("nullable", Sort.NULLABLE, Attribute.NOT_NULL),
    DEFAULT("default", Sort.OTHER, Attribute.DEFAULT),
    IDENTITY("identity", Sort.OTHER, Attribute.IDENTITY, Attribute.DEFAULT),
    GENERATED_AS("generated as", Sort.OTHER, Attribute.GENERATED_AS, Attribute.GENERATED),
    CHARACTER_TYPE("character type", Sort.OTHER, Attribute.CHARACTER_SET, Attribute.COLLATION),
    COMPRESSIBLE("compressible", Sort.OTHER, Attribute.COMPRESSION, Attribute.PHYSICAL),
    FORMAT("format", Sort.OTHER, Attribute.FORMAT),
    UPPER_CASE("upper case flag", Sort.OTHER, Attribute.UPPERCASE, Attribute.CASE_SPECIFIC),
    AUTO_COLUMN("auto column", Sort.OTHER, Attribute.CLAUSES),
    SCHEMA("schema", Sort.OTHER, Attribute.SCHEMA),
    STORAGE_FORMAT("storage format", Sort.OTHER, Attribute.STORAGE),
    TS_COLUMN_TYPE("TS column type", Sort.OTHER);

    final String label;
    final Sort sort;

    /** Those that a fix sets. */
    @SuppressWarnings("ImmutableEnumChecker")
    final List<Attribute> attributes;

    Trait(String label, Sort sort, Attribute... attributes) {
        this.label = label;
        this.sort = sort;
        this.attributes = List.of(attributes);
    }

    boolean isOfType() {
        return attributes.contains(Attribute.TYPE);
    }
}
