package dev.tandem.campaign;

import dev.tandem.support.Engine;
import dev.tandem.support.FragileNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** All that uses one node during a run. */
record Application(FragileNode node, Ledger ledger, Reshaper reshaper, Auditor auditor, List<Client> clients) {
    static Application start(Side side, FragileNode node, Pace pace, Random seeds, Findings findings) {
        // MariaDB logs whole seconds.
        Ledger ledger = new Ledger(side, node.engine() == Engine.MARIADB ? 1_000_000 : 1);
        Reshaper reshaper = new Reshaper(side, node.engine(), ledger, pace, new Random(seeds.nextLong()));
        Auditor auditor = new Auditor(side, findings);
        List<Client> clients = new ArrayList<>(List.of(new Client(node, reshaper), new Client(node, auditor)));
        for (int i = 0; i < Writer.PER_NODE; i++) {
            clients.add(new Client(node, new Writer(ledger, new Random(seeds.nextLong()), pace)));
        }
        return new Application(node, ledger, reshaper, auditor, clients);
    }
}
