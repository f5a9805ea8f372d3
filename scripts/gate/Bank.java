import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Random;
import java.util.stream.IntStream;

/** Four threads use one H2 database at once. -Dplanted=true stores the balances as decimals. */
public class Bank {
    static final String URL = "jdbc:h2:mem:bank;DB_CLOSE_DELAY=-1";
    static final int THREADS = 4, ACCOUNTS = 400;

    static void serve(int teller) {
        Random random = new Random(teller);
        try (Connection bank = DriverManager.getConnection(URL);
                PreparedStatement pay = bank.prepareStatement("update account set balance = balance + ? where id = ?");
                PreparedStatement sum = bank.prepareStatement("select sum(balance) from account where id between ? and ?")) {
            for (int visit = 0; visit < 3000; visit++) {
                int id = random.nextInt(ACCOUNTS / THREADS) * THREADS + teller;
                pay.setInt(1, random.nextInt(100));
                pay.setInt(2, id);
                pay.executeUpdate();
                sum.setInt(1, id);
                sum.setInt(2, id + 20);
                try (ResultSet result = sum.executeQuery()) {
                    result.next();
                }
            }
        } catch (SQLException e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    public static void main(String[] args) throws Exception {
        try (Connection bank = DriverManager.getConnection(URL)) {
            String type = Boolean.getBoolean("planted") ? "decimal(12, 2)" : "int";
            bank.createStatement().execute("create table account(id int primary key, balance " + type + ")");
            bank.createStatement().execute("insert into account select x - 1, 0 from system_range(1, " + ACCOUNTS + ")");
        }
        IntStream.range(0, THREADS).forEach(teller -> new Thread(() -> serve(teller)).start());
    }
}
