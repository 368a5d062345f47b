"""How an operator who is not looking hears of things: alerts, notifications and traces."""
