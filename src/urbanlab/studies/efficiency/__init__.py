"""Which places turn inputs into outputs best, and who improves?"""
