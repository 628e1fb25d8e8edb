"""What a text's alignment with English shows of its language, as questions with answers.

A question is put in terms of the English alone, so it is the same in every language, and only the
language's embedding can tell a network the answer.
"""
