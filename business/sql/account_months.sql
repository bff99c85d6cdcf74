FROM account_usage ORDER BY month, kind <> 'customer', kind, account
