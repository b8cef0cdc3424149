"""Usage: with_asyncpg.py SCENARIO URL"""
import asyncio
import sys
from decimal import Decimal
from uuid import UUID

import asyncpg


async def pool(db):
    prices = await asyncio.gather(*(db.fetchval("select price from items where id = $1", n) for n in range(1, 21)))
    print(sum(prices))


async def types(db):
    # The driver looks up a type that it does not know with a recursive query of the catalog.
    print(*await db.fetchval("select $1::team_role[]", ["viewer", "admin"]))


async def cursor(db):
    async with db.acquire() as connection, connection.transaction():
        rows = connection.cursor("select id from items where id > $1", 50, prefetch=7)
        print(sum([row["id"] async for row in rows]))


async def executemany(db):
    await db.executemany("insert into items (id, name) values ($1, $2)", [(n, "x" * 100) for n in range(101, 3001)])
    print(await db.fetchval("select count(*) from items"))


async def delete(db):
    sql = "delete from items where id = $1 and name = $2 and price = $3 and token = $4"
    values = [7, "café 7", Decimal("7.25"), UUID(int=7)]
    async with db.acquire() as connection:
        try:
            await connection.execute(sql, *values)
        except asyncpg.PostgresError as error:
            print(error.sqlstate)
        print(await connection.fetchval("select count(*) from items"))
        print((await connection.execute(sql, *values)).removeprefix("DELETE "))


async def main(scenario, url):
    async with asyncpg.create_pool(url, min_size=1, max_size=4) as db:
        await globals()[scenario](db)


asyncio.run(main(*sys.argv[1:]))
