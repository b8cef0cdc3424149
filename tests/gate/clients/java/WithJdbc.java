import java.math.BigDecimal;
import java.net.URI;
import java.sql.*;
import java.util.Arrays;
import java.util.UUID;

/** Usage: java WithJdbc.java SCENARIO URL */
class WithJdbc {
    public static void main(String[] arguments) throws Exception {
        var url = new URI(arguments[1]);
        var login = url.getUserInfo().split(":");
        var address = "jdbc:postgresql://" + url.getHost() + ":" + url.getPort() + url.getPath();
        try (var db = DriverManager.getConnection(address, login[0], login[1])) {
            WithJdbc.class.getDeclaredMethod(arguments[0], Connection.class).invoke(null, db);
        }
    }

    static void batch(Connection db) throws SQLException {
        var insert = db.prepareStatement("insert into items (id) values (?)");
        for (int id = 101; id <= 1100; id++) {
            insert.setInt(1, id);
            insert.addBatch();
        }
        System.out.println(Arrays.stream(insert.executeBatch()).sum());
        printCount(db);
    }

    static void fetchSize(Connection db) throws SQLException {
        db.setAutoCommit(false);
        var select = db.prepareStatement("select id from items where id > ?");
        select.setInt(1, 50);
        select.setFetchSize(7);
        int sum = 0;
        for (var rows = select.executeQuery(); rows.next();) {
            sum += rows.getInt(1);
        }
        db.commit();
        System.out.println(sum);
    }

    static void savepoints(Connection db) throws SQLException {
        db.setAutoCommit(false);
        var statement = db.createStatement();
        statement.execute("insert into items (id) values (101)");
        var savepoint = db.setSavepoint();
        statement.execute("insert into items (id) values (102)");
        try {
            statement.execute("insert into items (id) values (1)");
        } catch (SQLException error) {
            System.out.println(error.getSQLState());
            db.rollback(savepoint);
        }
        db.releaseSavepoint(savepoint);
        db.commit();
        printCount(db);
    }

    static void metadata(Connection db) throws SQLException {
        var about = db.getMetaData();
        print(about.getTables(null, "public", "item%", new String[] {"TABLE"}), "TABLE_NAME");
        print(about.getColumns(null, "public", "items", "%"), "TYPE_NAME");
        print(about.getPrimaryKeys(null, "public", "items"), "COLUMN_NAME");
        print(about.getIndexInfo(null, "public", "items", false, true), "INDEX_NAME");
        print(about.getExportedKeys(null, "public", "documents"), "FKTABLE_NAME");
        print(about.getFunctions(null, "auth", "uid"), "FUNCTION_NAME");
        print(about.getSchemas(null, "priv%"), "TABLE_SCHEM");
        System.out.println(about.getTypeInfo().next() && !about.getSQLKeywords().isEmpty());
    }

    static void delete(Connection db) throws SQLException {
        var delete = db.prepareStatement("delete from items where id = ? and name = ? and price = ? and token = ?");
        delete.setInt(1, 7);
        delete.setString(2, "caf\u00e9 7");
        delete.setBigDecimal(3, new BigDecimal("7.25"));
        delete.setObject(4, new UUID(0, 7));
        try {
            delete.executeUpdate();
        } catch (SQLException error) {
            System.out.println(error.getSQLState());
        }
        printCount(db);
        System.out.println(delete.executeUpdate());
    }

    static void printCount(Connection db) throws SQLException {
        print(db.createStatement().executeQuery("select count(*) from items"), "count");
    }

    static void print(ResultSet rows, String column) throws SQLException {
        while (rows.next()) {
            System.out.println(rows.getString(column));
        }
    }
}
