"""Speed and accuracy, each beside a peer in the same run. They write their own parts of docs/results.md."""
