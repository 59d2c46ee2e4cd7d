Feature: Calculator
  Background:
    Given the spec "calculator.spec"

  Scenario Outline: Arithmetic
    When I press <left>
    And I press <sign>
    And I press <right>
    And I press equals
    Then display.text is "<result>"

    Examples:
      | left | sign | right | result |
      | 7    | +    | 5     | 12     |
      | 2    | -    | 9     | -7     |
      | 6    | *    | 7     | 42     |
      | 9    | /    | 2     | 4.5    |

  Scenario: Dividing by zero
    When I do Digit(1) Operator("/") Digit(0) Equals
    Then display.text is "Error"
    When I clear it
    Then display.text is "0"

  @operators
  Scenario: The first of two operators counts
    When I press 5
    And I press +
    And I press -
    And I press 3
    And I press equals
    Then display.text is "8"

  @generated
  Scenario: Every key works
    When I run all-widgets strings
    Then the app conforms
