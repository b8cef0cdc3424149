"""Usage: with_psycopg.py SCENARIO URL"""
import sys
from decimal import Decimal
from uuid import UUID

import psycopg


def pipeline(db):
    with db.pipeline():
        db.cursor().executemany("insert into items (id) values (%s)", [(n,) for n in range(101, 121)])
        count = db.execute("select count(*) from items")
    print(*count.fetchone())
    try:
        with db.pipeline():
            db.execute("insert into items (id) values (200)")
            db.execute("select 1 / %s", [0])
            db.execute("insert into items (id) values (201)")
    except psycopg.errors.DivisionByZero:
        print(*db.execute("select count(*) from items").fetchone())


def binary(db):
    for n in range(1, 9):  # Enough for the driver to prepare it.
        row = db.execute("select name, price, %b from items where id = %b", [b"\0\xff", n], binary=True).fetchone()
    print(row[0], row[1], row[2].hex())


def cursor(db):
    with db.transaction(), db.cursor("walk") as rows:
        rows.itersize = 7
        rows.execute("select id from items where id > %s order by id", [50])
        rows.scroll(10)
        print(sum(n for n, in rows))


def copy(db):
    with db.cursor().copy("copy items (id, name) from stdin") as sink:
        for n in range(101, 5001):
            sink.write_row((n, "a\tb"))
    with db.cursor().copy("copy items (id, name) to stdout (format binary)") as source:
        source.set_types(["int4", "text"])
        print(sum(name == "a\tb" for _, name in source.rows()))


def notifications(db):
    db.execute("listen news")
    with psycopg.connect(sys.argv[2]) as other:
        other.execute("notify news, 'hello'")
    notification = next(db.notifies())
    print(notification.channel, notification.payload)


def delete(db):
    sql = "delete from items where id = %b and name = %b and price = %b and token = %b"
    values = [7, "café 7", Decimal("7.25"), UUID(int=7)]
    try:
        db.execute(sql, values)
    except psycopg.Error as error:
        print(error.sqlstate)
    print(*db.execute("select count(*) from items").fetchone())
    print(db.execute(sql, values).rowcount)


with psycopg.connect(sys.argv[2], autocommit=True) as connection:
    globals()[sys.argv[1]](connection)
