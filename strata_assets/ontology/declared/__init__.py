"""Row schemas that users declare, and the tables that fill them."""
