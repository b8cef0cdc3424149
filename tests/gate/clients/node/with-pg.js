// Usage: node with-pg.js SCENARIO URL
const { Client, Pool } = require("pg");

const [scenario, connectionString] = process.argv.slice(2);
const count = async (db) => (await db.query("select count(*) from items")).rows[0].count;

const scenarios = {
  async pool() {
    const pool = new Pool({ connectionString, max: 4 });
    const find = (id) => pool.query({ name: "find", text: "select name from items where id = $1", values: [id] });
    const results = await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map(find));
    console.log(results.at(-1).rows[0].name);
    await pool.end();
  },

  async transactions(db) {
    for (const ending of ["rollback", "commit"]) {
      await db.query("begin");
      await db.query("insert into items (id) select unnest($1::integer[])", [[101, 102]]);
      await db.query(ending);
      console.log(await count(db));
    }
  },

  async delete(db) {
    const sql = "delete from items where id = $1 and name = $2 and price = $3 and token = $4";
    const values = [7, "café 7", 7.25, "00000000-0000-0000-0000-000000000007"];
    await db.query(sql, values).catch((error) => console.log(error.code));
    console.log(await count(db));
    console.log(String((await db.query(sql, values)).rowCount));
  },
};

async function main() {
  const db = new Client({ connectionString });
  await db.connect();
  await scenarios[scenario](db);
  await db.end();
}

main();
