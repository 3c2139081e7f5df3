-- An invented portfolio. No exchange uses the suffix .SYN. make_data.py runs this file, then adds the prices.

CREATE TABLE securities (ticker TEXT PRIMARY KEY, name TEXT NOT NULL, sector TEXT NOT NULL);
CREATE TABLE accounts (account TEXT PRIMARY KEY, taxable BOOLEAN NOT NULL);
CREATE TABLE prices (
    ticker TEXT REFERENCES securities, day DATE NOT NULL, close REAL NOT NULL, PRIMARY KEY (ticker, day)
);
CREATE TABLE lots (
    account TEXT NOT NULL REFERENCES accounts, ticker TEXT NOT NULL REFERENCES securities,
    bought_on DATE NOT NULL, shares INTEGER NOT NULL, cost_per_share REAL NOT NULL
);
CREATE TABLE targets (
    account TEXT REFERENCES accounts, sector TEXT, target_percent REAL NOT NULL, PRIMARY KEY (account, sector)
);
CREATE TABLE recommendations (
    ticker TEXT PRIMARY KEY REFERENCES securities, rating TEXT NOT NULL, target_price REAL NOT NULL,
    issued_on DATE NOT NULL
);
CREATE TABLE settlements (
    reference TEXT PRIMARY KEY, sender_bic TEXT NOT NULL, receiver_bic TEXT NOT NULL, currency TEXT NOT NULL,
    amount REAL NOT NULL, value_date DATE NOT NULL
);

INSERT INTO securities VALUES
    ('VOLT.SYN', 'Voltaic Chips', 'Technology'),
    ('MOSS.SYN', 'Moss Software', 'Technology'),
    ('PEAR.SYN', 'Pear Devices', 'Technology'),
    ('HEAL.SYN', 'Healwell Clinics', 'Healthcare'),
    ('DOSE.SYN', 'Dosewright Pharma', 'Healthcare'),
    ('GENE.SYN', 'Genefield Labs', 'Healthcare'),
    ('GUST.SYN', 'Gust Wind Power', 'Energy'),
    ('RIGS.SYN', 'Rigside Oil', 'Energy'),
    ('PIPE.SYN', 'Pipestone Gas', 'Energy'),
    ('LEND.SYN', 'Lendmoor Bank', 'Financials'),
    ('SURE.SYN', 'Surehaven Insurance', 'Financials'),
    ('COIN.SYN', 'Coinford Payments', 'Financials');

INSERT INTO accounts VALUES ('Growth', TRUE), ('Income', TRUE), ('Retirement', FALSE);

INSERT INTO lots VALUES
    ('Growth', 'VOLT.SYN', '2024-03-12', 400, 96.40),
    ('Growth', 'VOLT.SYN', '2025-11-04', 150, 161.25),
    ('Growth', 'MOSS.SYN', '2025-06-30', 120, 468.10),
    ('Growth', 'MOSS.SYN', '2024-01-22', 60, 352.75),
    ('Growth', 'DOSE.SYN', '2025-09-15', 500, 71.30),
    ('Growth', 'COIN.SYN', '2025-02-10', 300, 88.00),
    ('Income', 'RIGS.SYN', '2024-08-05', 900, 63.85),
    ('Income', 'LEND.SYN', '2023-10-16', 1100, 34.20),
    ('Income', 'SURE.SYN', '2026-01-20', 250, 139.60),
    ('Income', 'HEAL.SYN', '2024-05-28', 200, 118.45),
    ('Retirement', 'PEAR.SYN', '2022-06-13', 350, 131.90),
    ('Retirement', 'GENE.SYN', '2025-03-03', 800, 41.15),
    ('Retirement', 'RIGS.SYN', '2026-06-15', 300, 53.10),
    ('Retirement', 'LEND.SYN', '2024-11-18', 700, 43.70);

INSERT INTO targets VALUES
    ('Growth', 'Technology', 55), ('Growth', 'Healthcare', 20), ('Growth', 'Financials', 15), ('Growth', 'Energy', 10),
    ('Income', 'Financials', 45), ('Income', 'Energy', 30), ('Income', 'Healthcare', 25),
    ('Retirement', 'Technology', 35), ('Retirement', 'Healthcare', 25), ('Retirement', 'Financials', 25),
    ('Retirement', 'Energy', 15);

INSERT INTO recommendations VALUES
    ('VOLT.SYN', 'buy', 215, '2026-06-18'),
    ('MOSS.SYN', 'hold', 420, '2026-05-27'),
    ('PEAR.SYN', 'buy', 270, '2026-06-09'),
    ('HEAL.SYN', 'hold', 150, '2026-04-30'),
    ('DOSE.SYN', 'sell', 52, '2026-06-22'),
    ('GENE.SYN', 'buy', 44, '2026-06-02'),
    ('GUST.SYN', 'buy', 33, '2026-05-12'),
    ('RIGS.SYN', 'hold', 55, '2026-06-25'),
    ('PIPE.SYN', 'hold', 40, '2026-05-19'),
    ('LEND.SYN', 'buy', 56, '2026-06-11'),
    ('SURE.SYN', 'hold', 135, '2026-06-04'),
    ('COIN.SYN', 'sell', 90, '2026-06-16');

-- A BIC whose eighth character is 0 is a test code, and reaches no bank.
INSERT INTO settlements VALUES
    ('PAY-A', 'SYNTUS30', 'SYNTDEF0XXX', 'EUR', 48250.75, '2026-07-02'),
    ('PAY-B', 'SYNTUS30', 'SYNTJPJ0', 'JPY', 3150000, '2026-07-03');
