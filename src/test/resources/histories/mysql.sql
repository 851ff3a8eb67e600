CREATE TABLE account (id INTEGER(11) UNSIGNED AUTO_INCREMENT, email VARCHAR(40) UNIQUE, active BOOL DEFAULT TRUE, price DEC(5), kind ENUM('a', 'b') NOT NULL,
    seen TIMESTAMP(3) NULL DEFAULT CURRENT_TIMESTAMP(3), PRIMARY KEY (id), KEY (email), KEY (price, kind), CHECK (price > 0)) ENGINE=InnoDB;
CREATE TABLE line (id SERIAL, a INT UNSIGNED, b INT UNSIGNED, note NVARCHAR(9),
    FOREIGN KEY (a) REFERENCES account (id), CONSTRAINT to_b FOREIGN KEY (b) REFERENCES account (id));
-- next file
ALTER TABLE line ADD INDEX wide (a, note), ADD c INT FIRST, MODIFY note CHAR(5) AFTER id, ALGORITHM=COPY;
ALTER TABLE account CHANGE email mail VARCHAR(50) NOT NULL, MODIFY active TINYINT, DROP kind, ALTER seen DROP DEFAULT;
ALTER TABLE account RENAME INDEX email_2 TO by_mail, ADD INDEX ((price + 1));
-- next file
CREATE TABLE twin LIKE account;
RENAME TABLE line TO spare, account TO line, spare TO account;
ALTER TABLE account DROP FOREIGN KEY to_b, /*!50600 ADD d YEAR, */ ADD UNIQUE (c);
-- next file
SET sql_mode = 'ANSI_QUOTES';
ALTER TABLE "twin" ADD PRIMARY KEY (id, mail), DROP PRIMARY KEY, ADD "x" VARCHAR(3) DEFAULT 'a\'b';
DROP INDEX by_mail ON twin;
